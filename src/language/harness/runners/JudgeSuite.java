/** Runs the tests that the judge's plan names, and tells it how they go. */
public final class JudgeSuite {
    private static final int LONGEST_MESSAGE = 4000;

    /** Tests' numbers by class and method. One that is known but not wanted has -1. */
    private final java.util.Map<String, Integer> numbers = new java.util.HashMap<>();
    private final java.util.Set<Integer> reported = new java.util.HashSet<>();
    private final java.io.PrintStream channel = System.out;
    private String secret;

    /** One version of JUnit. It throws what kept a class's tests from beginning. */
    interface Framework {
        void run(Class<?> tests, JudgeSuite suite) throws Throwable;
    }

    private JudgeSuite() {}

    public static void main(String[] arguments) throws java.io.IOException {
        new JudgeSuite().run();
        Runtime.getRuntime().halt(0);
    }

    private void run() throws java.io.IOException {
        String[] lines = new String(System.in.readAllBytes(), "UTF-8").split("\n");
        System.setOut(System.err);
        secret = lines[0];
        java.util.Map<String, String> versions = new java.util.LinkedHashMap<>();
        for (int index = 1; index < lines.length; index++) {
            String[] row = lines[index].split("\t");
            String name = row[3].substring(2);
            numbers.put(name, row[1].equals("1") ? Integer.parseInt(row[0]) : -1);
            versions.put(name.substring(0, name.indexOf('#')), row[3].substring(0, 1));
        }
        for (java.util.Map.Entry<String, String> tests : versions.entrySet()) {
            try {
                Object framework = Class.forName("JudgeJunit".concat(tests.getValue())).getDeclaredConstructor().newInstance();
                ((Framework) framework).run(Class.forName(tests.getKey(), false, getClass().getClassLoader()), this);
            } catch (OutOfMemoryError error) {
                throw error;
            } catch (Throwable error) {
                failTheRest(tests.getKey(), error);
            }
        }
        send("done", "");
    }

    private void failTheRest(String tests, Throwable error) {
        for (java.util.Map.Entry<String, Integer> test : numbers.entrySet()) {
            if (test.getKey().startsWith(tests.concat("#")) && !reported.contains(test.getValue())) {
                end(test.getValue(), error);
            }
        }
    }

    /** The number of a test that is to be run, or else -1. */
    int numberOf(String tests, String method) {
        return numbers.getOrDefault(String.join("#", tests, method), -1);
    }

    /** The same, for choosing the tests. It reports one that the judge does not know of. */
    boolean isWanted(String tests, String method) {
        if (!numbers.containsKey(String.join("#", tests, method))) {
            send("stray", String.join(".", tests, method));
        }
        return numberOf(tests, method) >= 0;
    }

    void start(int number) {
        if (number >= 0) {
            send("start", Integer.toString(number));
        }
    }

    /** A test has passed if there is no error. */
    void end(int number, Throwable error) {
        if (number < 0) {
            return;
        }
        reported.add(number);
        StringBuilder message = new StringBuilder();
        for (Throwable cause = error; cause != null && message.length() < LONGEST_MESSAGE; cause = cause.getCause()) {
            message.append(cause instanceof AssertionError && cause.getMessage() != null ? cause.getMessage() : cause);
            for (StackTraceElement frame : cause.getStackTrace()) {
                String name = frame.getClassName();
                boolean isOwn = frame.getModuleName() == null && !name.contains("junit.") && !name.startsWith("Judge");
                if (isOwn && message.length() < LONGEST_MESSAGE) {
                    message.append("\n  at ").append(frame);
                }
            }
            message.append('\n');
        }
        message.setLength(Math.min(message.length(), LONGEST_MESSAGE));
        StringBuilder digits = new StringBuilder();
        for (byte part : message.toString().getBytes(java.nio.charset.StandardCharsets.UTF_8)) {
            digits.append(Character.forDigit(part >> 4 & 15, 16)).append(Character.forDigit(part & 15, 16));
        }
        String status = error == null ? "pass" : error instanceof AssertionError ? "fail" : "error";
        send("end", String.join(" ", Integer.toString(number), status, "-", digits));
    }

    private void send(String event, String details) {
        channel.print(String.join(" ", "\n".concat(secret), event, details.concat("\n")));
        channel.flush();
    }
}
