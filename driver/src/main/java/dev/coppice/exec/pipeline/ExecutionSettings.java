package dev.coppice.exec.pipeline;

import java.nio.file.Path;

/**
 * The settings that steer execution.
 *
 * @param memoryLimit in bytes, for all queries together
 * @param batchSize the most rows in a batch; tests make it tiny
 */
public record ExecutionSettings(
    int threads, long memoryLimit, Path tempDirectory, Codegen codegen, int batchSize) {
  /** When to compile expressions. */
  public enum Codegen {
    AUTO,
    ALWAYS,
    NEVER
  }
}
