package dev.coppice.exec.codegen;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.coppice.storage.error.SqlState;
import java.lang.reflect.Constructor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.codehaus.commons.compiler.CompileException;
import org.codehaus.janino.SimpleCompiler;
import org.jspecify.annotations.Nullable;

/**
 * The shapes of loop that this JVM has seen: how many rows each has handled, and its class once
 * that repays compiling it.
 */
final class LoopCache {
  private static final Cache<String, Shape> SHAPES =
      Caffeine.newBuilder().maximumSize(1000).executor(Runnable::run).build();

  /** A loop saves a few nanoseconds a row, and compiling and warming it costs tens of milliseconds. */
private static final long ROWS_TO_REPAY = 20_000_000;

/** The first one also loads and warms Janino, which costs seconds of processor time. */
private static final long ROWS_TO_REPAY_THE_FIRST = 500_000_000;

private static volatile boolean hasCompiled;

  private LoopCache() {}

  static Shape shapeOf(LoopSource source) {
    return SHAPES.get(source.text(), Shape::new);
  }

  /** One source text, shared by every query that has it. */
  static final class Shape {
    private final String text;
    private final AtomicLong rows = new AtomicLong();
    private final AtomicBoolean claimed = new AtomicBoolean();
    private volatile @Nullable Constructor<? extends Loop> constructor;

    private Shape(String text) {
      this.text = text;
    }

    /**
     * Counts rows that were interpreted, and says whether to ask for a loop now. One worker
     * compiles it, and the others go on interpreting meanwhile.
     */
    boolean isWorthTaking(long moreRows) {
      long needed = hasCompiled ? ROWS_TO_REPAY : ROWS_TO_REPAY_THE_FIRST;
return constructor != null || (rows.addAndGet(moreRows) >= needed && claimed.compareAndSet(false, true));
    }

    synchronized Loop newLoop() {
      try {
        if (constructor == null) {
          SimpleCompiler compiler = new SimpleCompiler();
          compiler.setParentClassLoader(Loop.class.getClassLoader());
          compiler.cook(text);
hasCompiled = true;
          constructor =
              compiler
                  .getClassLoader()
                  .loadClass(LoopSource.CLASS_NAME)
                  .asSubclass(Loop.class)
                  .getConstructor();
        }
        return constructor.newInstance();
      } catch (CompileException | ReflectiveOperationException e) {
        throw SqlState.INTERNAL
            .error(
                "Generated code did not compile: %s. SET codegen = never avoids it", e.getMessage())
            .causedBy(e);
      }
    }
  }
}
