import java.io.*;
import java.nio.charset.StandardCharsets;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * Compiles on request. A request is a line of arguments, with NUL between them. The reply is javac's
 * status as a digit, then its diagnostics, then a NUL.
 */
final class Compiler {
    private static final int LONGEST_DIAGNOSTICS = 1 << 16;

    public static void main(String[] args) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        OutputStream replies = new FileOutputStream(FileDescriptor.out);
        reply(replies, 0, "");
        for (String request = requests.readLine(); request != null; request = requests.readLine()) {
            ByteArrayOutputStream said = new ByteArrayOutputStream();
            int status = javac.run(null, said, said, request.split("\0"));
            reply(replies, status, said.toString(StandardCharsets.UTF_8));
        }
    }

    private static void reply(OutputStream replies, int status, String diagnostics) throws IOException {
        String kept = diagnostics.substring(0, Math.min(diagnostics.length(), LONGEST_DIAGNOSTICS));
        String reply = Integer.toString(status).concat(kept.replace('\0', ' ')).concat("\0");
        replies.write(reply.getBytes(StandardCharsets.UTF_8));
    }
}
