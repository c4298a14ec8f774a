import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;

/** Writers that pass everything on at once, so that the judge sees a prompt before the read that it is for. */
final class JudgeFlushing {
    private JudgeFlushing() {}

    private static OutputStream eager(OutputStream out) {
        return new java.io.FilterOutputStream(out) {
            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                out.write(bytes, start, length);
                out.flush();
            }
        };
    }

    static final class BufferedOutputStream extends java.io.BufferedOutputStream {
        BufferedOutputStream(OutputStream out, int... ignoredSize) {
            super(eager(out), 1);
        }
    }

    static final class BufferedWriter extends java.io.BufferedWriter {
        BufferedWriter(Writer out, int... ignoredSize) {
            super(out);
        }

        @Override
        public void write(int letter) throws IOException {
            super.write(letter);
            flush();
        }

        @Override
        public void write(char[] letters, int start, int length) throws IOException {
            super.write(letters, start, length);
            flush();
        }

        @Override
        public void write(String text, int start, int length) throws IOException {
            super.write(text, start, length);
            flush();
        }
    }

    static final class PrintWriter extends java.io.PrintWriter {
        PrintWriter(Writer out, boolean... ignoredFlush) {
            super(new BufferedWriter(out));
        }

        PrintWriter(OutputStream out, boolean... ignoredFlush) {
            this(new java.io.OutputStreamWriter(out));
        }
    }
}
