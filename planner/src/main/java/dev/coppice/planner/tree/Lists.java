package dev.coppice.planner.tree;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Short ways to derive one list from another. Nobody changes the results. */
public final class Lists {
  private Lists() {}

  public static <A, B> List<B> map(Collection<? extends A> items, Function<A, ? extends B> change) {
    List<B> mapped = new ArrayList<>(items.size());
    for (A item : items) {
      mapped.add(change.apply(item));
    }
    return mapped;
  }

  /** Maps the items, returning the same list if each maps to itself. */
  public static <T> List<T> mapOrSame(List<T> items, UnaryOperator<T> change) {
    List<T> mapped = items;
    for (int i = 0; i < items.size(); i++) {
      T after = change.apply(items.get(i));
      if (after != items.get(i)) {
        mapped = mapped == items ? new ArrayList<>(items) : mapped;
        mapped.set(i, after);
      }
    }
    return mapped;
  }

  public static <T> List<T> filter(Collection<? extends T> items, Predicate<T> keep) {
    List<T> kept = new ArrayList<>();
    for (T item : items) {
      if (keep.test(item)) {
        kept.add(item);
      }
    }
    return kept;
  }

  public static <T> boolean any(Collection<? extends T> items, Predicate<T> test) {
    for (T item : items) {
      if (test.test(item)) {
        return true;
      }
    }
    return false;
  }

  public static <T> boolean all(Collection<? extends T> items, Predicate<T> test) {
    return !any(items, test.negate());
  }

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    List<T> both = new ArrayList<>(first.size() + second.size());
    both.addAll(first);
    both.addAll(second);
    return both;
  }

  public static <T> List<T> append(Collection<? extends T> items, T last) {
    return concat(items, List.of(last));
  }

  public static <T> List<T> distinct(Collection<? extends T> items) {
    return new ArrayList<>(new LinkedHashSet<>(items));
  }
}
