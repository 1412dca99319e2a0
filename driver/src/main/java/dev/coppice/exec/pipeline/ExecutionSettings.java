package dev.coppice.exec.pipeline;

import dev.coppice.exec.codegen.Codegen;
import java.nio.file.Path;

/**
 * The settings that steer execution.
 *
 * @param memoryLimit in bytes, for all queries together
 * @param batchSize the most rows in a batch; tests make it tiny
 */
public record ExecutionSettings(
    int threads, long memoryLimit, Path tempDirectory, Codegen codegen, int batchSize) {}
