package dev.coppice.planner.parser;

import dev.coppice.planner.syntax.Statement;

/** A statement, and how many {@code ?} it holds. */
public record ParsedStatement(Statement statement, int parameterCount) {}
