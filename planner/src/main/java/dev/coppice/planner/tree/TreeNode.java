package dev.coppice.planner.tree;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** A node of an immutable tree. A rewrite that changes nothing returns the very same object. */
public interface TreeNode<T extends TreeNode<T>> {
  List<T> children();

  /** Returns a copy with other children, as many as before and in the same order. */
  T withChildren(List<T> children);

  @SuppressWarnings("unchecked") // T is always the sealed interface that the node implements.
  private T self() {
    return (T) this;
  }

  default T mapChildren(UnaryOperator<T> rewrite) {
    List<T> before = children();
    List<T> after = Lists.mapOrSame(before, rewrite);
    return after == before ? self() : withChildren(after);
  }

  /** Rewrites each node after its children. */
  default T transformUp(UnaryOperator<T> rewrite) {
    return rewrite.apply(mapChildren(child -> child.transformUp(rewrite)));
  }

  default <N extends T> T transformUp(Class<N> kind, Function<N, T> rewrite) {
    return transformUp(node -> kind.isInstance(node) ? rewrite.apply(kind.cast(node)) : node);
  }

  /** Rewrites each node, and then the children of what it became. */
  default T transformDown(UnaryOperator<T> rewrite) {
    return rewrite.apply(self()).mapChildren(child -> child.transformDown(rewrite));
  }

  default <N extends T> T transformDown(Class<N> kind, Function<N, T> rewrite) {
    return transformDown(node -> kind.isInstance(node) ? rewrite.apply(kind.cast(node)) : node);
  }

  /** Visits every node, parents first. */
  default void forEachNode(Consumer<T> visitor) {
    visitor.accept(self());
    for (T child : children()) {
      child.forEachNode(visitor);
    }
  }

  default boolean anyNode(Predicate<T> test) {
    if (test.test(self())) {
      return true;
    }
    for (T child : children()) {
      if (child.anyNode(test)) {
        return true;
      }
    }
    return false;
  }

  default <N extends T> List<N> collect(Class<N> kind) {
    List<N> found = new ArrayList<>();
    forEachNode(
        node -> {
          if (kind.isInstance(node)) {
            found.add(kind.cast(node));
          }
        });
    return found;
  }
}
