import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;

/**
 * Runs one program again and again, each time from a new class loader and with new standard streams.
 * The arguments are the folder of its classes, and its main class. Standard error leads to the judge.
 */
final class JudgeResident {
    private static final int READY = 'R';
    private static final int FINISHED = '0';
    private static final int FAILED = '1';

    private static final Map<String, byte[]> CLASS_FILES = new HashMap<>();
    private static final InputStream INPUT = new FileInputStream(FileDescriptor.in) {
        @Override
        public void close() {}
    };
    private static final OutputStream OUTPUT = new FileOutputStream(FileDescriptor.out) {
        @Override
        public void close() {}
    };

    public static void main(String[] args) throws IOException {
        InputStream orders = new FileInputStream(FileDescriptor.err);
        OutputStream replies = new FileOutputStream(FileDescriptor.err);
        int threads = Thread.activeCount();
        try {
            replies.write(READY);
            while (orders.read() >= 0) {
                boolean isFinished = run(args[0], args[1]);
                if (Thread.activeCount() != threads) {
                    break;
                }
                replies.write(isFinished ? FINISHED : FAILED);
            }
        } catch (ReflectiveOperationException | Error unfit) {
            // An error may have left the library's own classes half initialised.
        }
        Runtime.getRuntime().halt(0);
    }

    /** Whether the program ended as a JVM of its own would surely have let it end. */
    private static boolean run(String folder, String mainClass) throws ReflectiveOperationException {
        Buffer printed = new Buffer();
        ByteArrayOutputStream complaints = new ByteArrayOutputStream();
        System.setIn(new BufferedInputStream(INPUT));
        System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
        System.setErr(new PrintStream(complaints, true, StandardCharsets.UTF_8));
        Method main = new Loader(folder).loadClass(mainClass).getMethod("main", String[].class);
        if (!Modifier.isStatic(main.getModifiers())) {
            throw new NoSuchMethodException();
        }
        main.setAccessible(true);
        try {
            main.invoke(null, (Object) new String[0]);
        } catch (InvocationTargetException crash) {
            if (crash.getCause() instanceof Error) {
                throw crash;
            }
            return false;
        }
        return printed.isEmpty() && complaints.size() == 0;
    }

    /** How much a JVM loses of what was never flushed depends on its version. */
    private static final class Buffer extends BufferedOutputStream {
        Buffer() {
            super(OUTPUT);
        }

        boolean isEmpty() {
            return count == 0;
        }
    }

    private static final class Loader extends ClassLoader {
        private final String folder;

        Loader(String folder) {
            super(ClassLoader.getPlatformClassLoader());
            this.folder = folder;
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] bytes = CLASS_FILES.get(name);
            if (bytes == null) {
                File path = new File(folder, name.replace('.', '/').concat(".class"));
                try (InputStream file = new FileInputStream(path)) {
                    bytes = file.readAllBytes();
                } catch (IOException absent) {
                    throw new ClassNotFoundException(name);
                }
                CLASS_FILES.put(name, bytes);
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }
}
