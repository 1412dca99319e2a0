package dev.coppice.planner.function.library;

import dev.coppice.storage.error.ThreadCancellation;

/**
 * Text that checks for cancellation as it is read: the only way to stop a regular expression that
 * backtracks.
 */
final class WatchedText implements CharSequence {
  private static final int READS_BETWEEN_CHECKS = 1 << 16;

  private final String text;

  private int reads;

  WatchedText(String text) {
    this.text = text;
    ThreadCancellation.checkSometimes();
  }

  @Override
  public char charAt(int index) {
    if (++reads % READS_BETWEEN_CHECKS == 0) {
      ThreadCancellation.check();
    }
    return text.charAt(index);
  }

  @Override
  public int length() {
    return text.length();
  }

  @Override
  public String subSequence(int start, int end) {
    return text.substring(start, end);
  }

  @Override
  public String toString() {
    return text;
  }
}
