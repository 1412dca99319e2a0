package dev.coppice.planner.syntax;

/** One term of an ORDER BY. */
public record OrderItem(Term term, boolean descending, boolean nullsFirst) {}
