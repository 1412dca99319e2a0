/** Runs queries that Coppice has planned and pruned on a Spark cluster, through Spark Connect. */
@NullMarked
package dev.coppice.cluster.spark;

import org.jspecify.annotations.NullMarked;
