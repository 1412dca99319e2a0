package dev.coppice.storage.predicate;

import java.util.List;
import java.util.function.Function;

/** A condition on the columns of a file, which can be judged without reading them. */
public interface ColumnPredicate {
  /** Stands for a condition that statistics can't judge. */
  ColumnPredicate UNKNOWN = evidence -> Verdict.MAYBE;

  Verdict test(ColumnEvidence evidence);

  /**
   * Judges what the bounds have left in doubt, by evidence that can also {@linkplain
   * ColumnEvidence#mayHold look for values}. A condition that looks for none need not ask again.
   */
  default Verdict testCloser(ColumnEvidence evidence) {
    return test(evidence);
  }

  /** Returns what is still in doubt once this much is known of the columns. */
  default ColumnPredicate given(ColumnEvidence evidence) {
    Verdict verdict = test(evidence);
    return verdict == Verdict.MAYBE ? this : new Fixed(verdict);
  }

  /** Returns what it says when nothing more is known of the columns. */
  static Verdict verdictOf(ColumnPredicate doubts) {
    if (doubts instanceof AllOf all) {
      return all.fold(ColumnPredicate::verdictOf);
    }
    return doubts instanceof Fixed fixed ? fixed.verdict() : Verdict.MAYBE;
  }

  /** Every part holds. */
  record AllOf(List<ColumnPredicate> parts) implements ColumnPredicate {
    @Override
    public Verdict test(ColumnEvidence evidence) {
      return fold(part -> part.test(evidence));
    }

    @Override
    public Verdict testCloser(ColumnEvidence evidence) {
      return fold(part -> part.testCloser(evidence));
    }

    private Verdict fold(Function<ColumnPredicate, Verdict> judge) {
      Verdict verdict = Verdict.ALWAYS;
      for (int i = 0; i < parts.size() && verdict != Verdict.NEVER; i++) {
        verdict = verdict.and(judge.apply(parts.get(i)));
      }
      return verdict;
    }
  }

  /** The answer does not depend on the file. */
  record Fixed(Verdict verdict) implements ColumnPredicate {
    @Override
    public Verdict test(ColumnEvidence evidence) {
      return verdict;
    }
  }
}
