package dev.coppice.cli;

import dev.coppice.jdbc.CoppiceStatement;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;

/** Shows how far a statement is, once it has kept the user waiting for a while. */
final class ProgressLine implements AutoCloseable {
  private static final long DELAY_MILLIS = 500;
  private static final long PERIOD_MILLIS = 200;
  private static final int WIDTH = 30;

  private final Timer timer = new Timer("coppice-progress", true);
  private final PrintWriter terminal;
  private boolean shown;
  private boolean closed;

  ProgressLine(PrintWriter terminal) {
    this.terminal = terminal;
  }

  void follow(CoppiceStatement statement) {
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            draw(statement.progress());
          }
        },
        DELAY_MILLIS,
        PERIOD_MILLIS);
  }

  synchronized void draw(double share) {
    if (!closed) {
      int filled = (int) (share * WIDTH);
      terminal
          .printf(
              Locale.ROOT,
              "\r[%s%s] %3.0f%%",
              "=".repeat(filled),
              " ".repeat(WIDTH - filled),
              100 * share)
          .flush();
      shown = true;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    if (shown) {
      terminal.append('\r').append(" ".repeat(WIDTH + "[] 100%".length())).append('\r').flush();
      shown = false;
    }
  }
}
