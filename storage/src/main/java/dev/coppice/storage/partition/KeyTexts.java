package dev.coppice.storage.partition;

import java.util.Set;

/** A key as its first folder spells it, and the decoded texts of its values, but for NULL. */
public record KeyTexts(String name, Set<String> texts) {}
