package dev.coppice.cluster.spark;

import dev.coppice.storage.error.Cancellation;
import java.time.Duration;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.connect.proto.ConfigResponse;
import org.apache.spark.connect.proto.ExecutePlanRequest;
import org.apache.spark.connect.proto.ExecutePlanResponse;
import org.apache.spark.connect.proto.InterruptRequest;
import org.apache.spark.connect.proto.ReattachExecuteRequest;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.connect.proto.ReleaseExecuteRequest;
import org.apache.spark.connect.proto.SparkConnectServiceGrpc;
import org.jspecify.annotations.Nullable;
import org.sparkproject.com.google.protobuf.ByteString;
import org.sparkproject.io.grpc.StatusException;
import org.sparkproject.io.grpc.stub.BlockingClientCall;

/**
 * One query on the server. The server ends its stream every few minutes, to be asked for the rest,
 * so only its word that the result is complete counts as the end.
 */
final class Operation implements AutoCloseable {
  private static final int INTERRUPT_TRIES = 20;
  private static final Duration INTERRUPT_PAUSE = Duration.ofMillis(100);

  private final Server server;
  private final ConfigResponse session;
  private final String id = UUID.randomUUID().toString();
  private BlockingClientCall<?, ExecutePlanResponse> stream;
  private @Nullable String lastResponse;
  private boolean over;
  private boolean failed;

  Operation(Server server, ConfigResponse session, Relation query) {
    this.server = server;
    this.session = session;
    ExecutePlanRequest.Builder request =
        ExecutePlanRequest.newBuilder()
            .setSessionId(session.getSessionId())
            // So a server that has restarted refuses, rather than run without our settings.
            .setClientObservedServerSideSessionId(session.getServerSideSessionId())
            .setUserContext(server.user())
            .setOperationId(id)
            .setClientType("Coppice");
    request.getPlanBuilder().setRoot(query);
    request.addRequestOptionsBuilder().getReattachOptionsBuilder().setReattachable(true);
    stream = server.send(SparkConnectServiceGrpc.getExecutePlanMethod(), request.build());
  }

  /** Waits for more rows, as an Arrow stream. Null is the end. */
  @Nullable ByteString next(Cancellation cancellation) throws StatusException {
    while (!over) {
      ExecutePlanResponse response = await(cancellation);
      if (response == null) {
        reattach();
        continue;
      }
      lastResponse = response.getResponseId();
      over = response.hasResultComplete();
      if (response.hasArrowBatch()) {
        return response.getArrowBatch().getData();
      }
    }
    return null;
  }

  private @Nullable ExecutePlanResponse await(Cancellation cancellation) throws StatusException {
    try {
      return Server.await(stream, cancellation);
    } catch (StatusException e) {
      failed = true;
      throw e;
    }
  }

  private void reattach() {
    ReattachExecuteRequest.Builder request =
        ReattachExecuteRequest.newBuilder()
            .setSessionId(session.getSessionId())
            .setUserContext(server.user())
            .setOperationId(id);
    if (lastResponse != null) {
      request.setLastResponseId(lastResponse);
    }
    stream = server.send(SparkConnectServiceGrpc.getReattachExecuteMethod(), request.build());
  }

  /** Stops the cluster's work on the query, and lets the server drop its rows. */
  @Override
  public void close() {
    if (lastResponse == null && !failed) {
      interruptOnceKnown();
    }
    ReleaseExecuteRequest.Builder release =
        ReleaseExecuteRequest.newBuilder()
            .setSessionId(session.getSessionId())
            .setUserContext(server.user())
            .setOperationId(id)
            .setReleaseAll(ReleaseExecuteRequest.ReleaseAll.getDefaultInstance());
    server.tell(SparkConnectServiceGrpc.getReleaseExecuteMethod(), release.build());
  }

  /** A cancel can overtake the query on its way to the server. */
  private void interruptOnceKnown() {
    InterruptRequest request =
        InterruptRequest.newBuilder()
            .setSessionId(session.getSessionId())
            .setUserContext(server.user())
            .setInterruptType(InterruptRequest.InterruptType.INTERRUPT_TYPE_OPERATION_ID)
            .setOperationId(id)
            .build();
    for (int tries = 0; tries < INTERRUPT_TRIES; tries++) {
      if (server
          .tell(SparkConnectServiceGrpc.getInterruptMethod(), request)
          .map(answer -> answer.getInterruptedIdsCount() > 0)
          .orElse(true)) {
        return;
      }
      LockSupport.parkNanos(INTERRUPT_PAUSE.toNanos());
    }
  }
}
