import java.io.*;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs many mutants of one shared build in one JVM, each in a class loader of its own.
 *
 * <p>The arguments are the main class, the first and the last mutant, and the milliseconds that each
 * gets. Standard input has the program's input, and then each class's name and code. The output has
 * what each mutant printed, or the length -1 if it failed. Every such piece follows its length. The
 * sieve ends early after a mutant that loops.
 */
public final class Sieve extends ClassLoader {
    private static final int LONGEST_OUTPUT = 1 << 16;
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static volatile boolean hasReturned;

    private Sieve() {
        super(ClassLoader.getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        byte[] code = CLASSES.get(name);
        if (code == null) throw new ClassNotFoundException(name);
        return defineClass(name, code, 0, code.length);
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        DataInputStream request = new DataInputStream(new ByteArrayInputStream(System.in.readAllBytes()));
        DataOutputStream reply = new DataOutputStream(System.out);
        byte[] input = piece(request);
        while (request.available() > 0) CLASSES.put(new String(piece(request), "UTF-8"), piece(request));
        System.setErr(new PrintStream(OutputStream.nullOutputStream()));
        for (int mutant = Integer.parseInt(args[1]); mutant <= Integer.parseInt(args[2]); mutant++) {
            ByteArrayOutputStream output = new CappedOutput();
            System.setProperty("judge.mutant", Integer.toString(mutant));
            System.setIn(new ByteArrayInputStream(input));
            System.setOut(new PrintStream(output, true, "UTF-8"));
            boolean hasEnded = run(args[0], Long.parseLong(args[3]) * 1_000_000);
            byte[] printed = hasEnded && hasReturned ? output.toByteArray() : null;
            reply.writeInt(printed == null ? -1 : printed.length);
            if (printed != null) reply.write(printed);
            reply.flush();
            if (!hasEnded) break;
        }
        Runtime.getRuntime().halt(0);
    }

    private static byte[] piece(DataInputStream request) throws IOException {
        return request.readNBytes(request.readInt());
    }

    /** Returns whether the program has ended within its CPU time. */
    @SuppressWarnings("deprecation")
    private static boolean run(String mainClass, long nanoseconds) throws InterruptedException {
        hasReturned = false;
        Thread program = new Thread(() -> {
            try {
                var main = new Sieve().loadClass(mainClass).getDeclaredMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) new String[0]);
                hasReturned = true;
            } catch (InvocationTargetException | LinkageError crash) {
                hasReturned = false;
            } catch (ReflectiveOperationException | NullPointerException otherKindOfMain) {
                Runtime.getRuntime().halt(0);
            }
        });
        program.start();
        for (program.join(20); program.isAlive(); program.join(10)) {
            if (ManagementFactory.getThreadMXBean().getThreadCpuTime(program.getId()) > nanoseconds) return false;
        }
        return true;
    }

    /** Ends a mutant that prints without end. */
    private static final class CappedOutput extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int start, int length) {
            if (count + length > LONGEST_OUTPUT) throw new Error("too much output");
            super.write(bytes, start, length);
        }
    }
}
