package dev.coppice.cluster.spark;

import static java.util.Objects.requireNonNull;

import dev.coppice.planner.aggregate.Aggregates;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import org.sparkproject.com.google.protobuf.Any;
import org.sparkproject.com.google.protobuf.InvalidProtocolBufferException;
import org.sparkproject.com.google.rpc.ErrorInfo;
import org.sparkproject.io.grpc.Status;
import org.sparkproject.io.grpc.StatusException;
import org.sparkproject.io.grpc.protobuf.StatusProto;

/** Turns what Spark or the network reports into errors of our own. */
final class SparkErrors {
  static final String TOO_MANY_ROWS = String.valueOf(Aggregates.tooManyRows().getMessage());

  private SparkErrors() {}

  static CoppiceException explain(StatusException failure, String server) {
    Status status = failure.getStatus();
    String message = Objects.requireNonNullElse(status.getDescription(), "");
    Map<String, String> details = details(failure);
    if (details.isEmpty()) {
      Throwable cause = status.getCause();
      return SqlState.ENGINE_FAILED
          .error(
              "The call to the Spark Connect server at %s failed: %s %s",
              server, status.getCode(), cause == null ? message : cause)
          .causedBy(failure);
    }
    if (message.contains(TOO_MANY_ROWS)) {
      return Aggregates.tooManyRows();
    }
    return state(details.getOrDefault("sqlState", ""), details.getOrDefault("errorClass", ""))
        // The lines after the first are plans and stack traces, which stay in the cause.
        .error("Spark at %s reports: %s", server, message.lines().findFirst().orElse(""))
        .causedBy(failure);
  }

  /** Whether the server has dropped the session, as it does with one that is idle for long. */
  static boolean isSessionGone(StatusException failure) {
    return details(failure).getOrDefault("errorClass", "").startsWith("INVALID_HANDLE.SESSION");
  }

  private static SqlState state(String code, String errorClass) {
    if (code.startsWith("22")) {
      return Arrays.stream(SqlState.values())
          .filter(state -> state.code().equals(code))
          .findFirst()
          .orElse(SqlState.BAD_ARGUMENT);
    }
    if (errorClass.startsWith("FAILED_READ_FILE") || errorClass.equals("PATH_NOT_FOUND")) {
      return SqlState.UNREADABLE_FILE;
    }
    // Coppice has accepted the query, so what Spark's analyzer rejects is a gap between the two.
    return code.startsWith("42") || code.startsWith("0A")
        ? SqlState.UNSUPPORTED
        : SqlState.ENGINE_FAILED;
  }

  private static Map<String, String> details(StatusException failure) {
    try {
      for (Any detail : requireNonNull(StatusProto.fromThrowable(failure)).getDetailsList()) {
        if (detail.is(ErrorInfo.class)) {
          return detail.unpack(ErrorInfo.class).getMetadataMap();
        }
      }
    } catch (InvalidProtocolBufferException e) {
      failure.addSuppressed(e);
    }
    return Map.of();
  }
}
