import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one class with JUnit 4. */
final class JudgeJunit4 extends RunListener implements JudgeSuite.Framework {
    private JudgeSuite suite;
    private Throwable error;

    private static String methodOf(Description test) {
        return String.valueOf(test.getMethodName()).split("\\[")[0];
    }

    @Override
    public void run(Class<?> tests, JudgeSuite owner) throws Throwable {
        suite = owner;
        Filter planned = new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return test.getMethodName() == null || suite.isWanted(test.getClassName(), methodOf(test));
            }

            @Override
            public String describe() {
                return "the planned tests";
            }
        };
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        for (Failure failure : core.run(Request.aClass(tests).filterWith(planned)).getFailures()) {
            if (suite.numberOf(tests.getName(), methodOf(failure.getDescription())) < 0) {
                throw failure.getException();
            }
        }
    }

    @Override
    public void testStarted(Description test) {
        error = null;
        suite.start(suite.numberOf(test.getClassName(), methodOf(test)));
    }

    @Override
    public void testFailure(Failure failure) {
        error = error == null ? failure.getException() : error;
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        testFailure(failure);
    }

    @Override
    public void testFinished(Description test) {
        suite.end(suite.numberOf(test.getClassName(), methodOf(test)), error);
    }
}
