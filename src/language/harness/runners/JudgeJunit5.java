import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one class with JUnit 5. */
final class JudgeJunit5 implements JudgeSuite.Framework, TestExecutionListener, PostDiscoveryFilter {
    private JudgeSuite suite;
    private String tests;
    private Throwable outsideTests;

    @Override
    public void run(Class<?> type, JudgeSuite owner) throws Throwable {
        suite = owner;
        tests = type.getName();
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .selectors(DiscoverySelectors.selectClass(type))
                .filters(this, EngineFilter.includeEngines("junit-jupiter"));
        LauncherFactory.create().execute(request.build(), this);
        if (outsideTests != null) {
            throw outsideTests;
        }
    }

    /** A nested class has a turn of its own. */
    @Override
    public FilterResult apply(TestDescriptor test) {
        TestSource source = test.getSource().orElse(null);
        if (!(source instanceof MethodSource)) {
            return FilterResult.included("a class");
        }
        MethodSource method = (MethodSource) source;
        return FilterResult.includedIf(method.getClassName().equals(tests) && suite.isWanted(tests, method.getMethodName()));
    }

    private int numberOf(TestIdentifier test) {
        TestSource source = test.getSource().orElse(null);
        return source instanceof MethodSource ? suite.numberOf(tests, ((MethodSource) source).getMethodName()) : -1;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        suite.start(numberOf(test));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable error = result.getThrowable().orElse(null);
        suite.end(numberOf(test), error);
        if (error != null && numberOf(test) < 0) {
            outsideTests = error;
        }
    }
}
