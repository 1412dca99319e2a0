package dev.coppice.cluster.spark;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.coppice.storage.error.Cancellation;
import dev.coppice.storage.error.CoppiceException;
import dev.coppice.storage.error.SqlState;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.apache.spark.connect.proto.UserContext;
import org.apache.spark.sql.connect.client.SparkConnectClient;
import org.jspecify.annotations.Nullable;
import org.sparkproject.io.grpc.CallOptions;
import org.sparkproject.io.grpc.ManagedChannel;
import org.sparkproject.io.grpc.MethodDescriptor;
import org.sparkproject.io.grpc.StatusException;
import org.sparkproject.io.grpc.stub.BlockingClientCall;
import org.sparkproject.io.grpc.stub.ClientCalls;

/** A connection to a Spark Connect server. It never retries, so a lost server shows at once. */
final class Server implements AutoCloseable {
  private static final long POLL_MILLIS = 50;
  private static final long FAREWELL_MILLIS = 5000;

  private final SparkConnectClient.Configuration address;
  private final ManagedChannel channel;

  Server(SparkConnectClient.Configuration address) {
    this.address = address;
    channel = address.createChannel();
  }

  UserContext user() {
    return address.userContext();
  }

  <Q, A> BlockingClientCall<Q, A> send(MethodDescriptor<Q, A> method, Q request) {
    return ClientCalls.blockingV2ServerStreamingCall(channel, method, CallOptions.DEFAULT, request);
  }

  /** Waits for the call's next answer. Null is its end. */
  static <A> @Nullable A await(BlockingClientCall<?, A> call, Cancellation cancellation)
      throws StatusException {
    while (true) {
      cancellation.check();
      try {
        return call.read(POLL_MILLIS, MILLISECONDS);
      } catch (TimeoutException e) {
        // It is time to look for a cancel again.
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw SqlState.CANCELLED.error("The query was interrupted").causedBy(e);
      }
    }
  }

  /** Sends a request to clean up, even from an interrupted thread. Gives nothing if it fails. */
  <Q, A> Optional<A> tell(MethodDescriptor<Q, A> method, Q request) {
    boolean interrupted = Thread.interrupted();
    try {
      CallOptions soon = CallOptions.DEFAULT.withDeadlineAfter(FAREWELL_MILLIS, MILLISECONDS);
      return Optional.of(ClientCalls.blockingV2UnaryCall(channel, method, soon, request));
    } catch (StatusException e) {
      // A server that can't be told drops abandoned work by itself.
      return Optional.empty();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  CoppiceException explain(StatusException failure) {
    return SparkErrors.explain(failure, toString());
  }

  @Override
  public void close() {
    channel.shutdownNow();
  }

  /** Names the server without the secrets in its address. */
  @Override
  public String toString() {
    return address.host() + ":" + address.port();
  }
}
