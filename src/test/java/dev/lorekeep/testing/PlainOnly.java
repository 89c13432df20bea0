package dev.lorekeep.testing;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Marks a test of editing the Markdown files or running git by hand. Its suite's encrypted run reports it as skipped. */
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(PlainOnly.Condition.class)
public @interface PlainOnly {
    final class Condition implements ExecutionCondition {
        @Override
        public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
            return context.getRequiredTestClass().isAnnotationPresent(OnEncryptedStore.class)
                    ? ConditionEvaluationResult.disabled("an encrypted store is not edited by hand")
                    : ConditionEvaluationResult.enabled("the store is plain");
        }
    }
}
