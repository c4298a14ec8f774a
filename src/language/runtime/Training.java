import java.io.*;
import java.math.BigInteger;
import java.util.*;
import java.util.stream.*;

/** Does what homework does, so that the classes which it loads can be archived. */
final class Training {
    private record Pair(int first, String second) {}

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        byte[] input = "3 14 2.5 word\n4 5\n".getBytes();
        Scanner scanner = new Scanner(new ByteArrayInputStream(input));
        int count = scanner.nextInt();
        String read = scanner.nextLong() + " " + scanner.nextDouble() + scanner.next() + scanner.nextLine();
        BufferedReader reader = new BufferedReader(new InputStreamReader(new ByteArrayInputStream(input)));
        int first = Integer.parseInt(new StringTokenizer(reader.readLine()).nextToken());
        int[] numbers = Arrays.stream(reader.readLine().split("\\s+")).mapToInt(Integer::parseInt).toArray();
        new StreamTokenizer(reader).nextToken();
        Arrays.sort(numbers);
        new StringTokenizer(new String(new BufferedInputStream(System.in).readAllBytes())).countTokens();
        new ClassLoader(ClassLoader.getPlatformClassLoader()) {}.loadClass("java.lang.Math")
            .getMethod("abs", int.class).invoke(null, count);

        List<Integer> list = IntStream.range(0, count).boxed().collect(Collectors.toList());
        list.sort((a, b) -> b - a);
        Collections.sort(list, Comparator.comparingInt(number -> number));
        List<Collection<Integer>> kinds = List.of(
            new ArrayDeque<>(), new LinkedList<>(), new Stack<>(), new HashSet<>(), new LinkedHashSet<>(),
            new TreeSet<>(), new PriorityQueue<>(Collections.reverseOrder()));
        Map<Pair, Integer> seen = new HashMap<>();
        for (Collection<Integer> kind : kinds) {
            kind.addAll(list);
            seen.merge(new Pair(first, kind.toString()), 1, Integer::sum);
        }

        PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        out.print(count + " ");
        out.print(count + "\n");
        out.print(count + " " + first);
        out.print("#" + count + " " + (long) first + "\n");
        out.printf("%d %s %.2f%n", seen.size(), read, Math.sqrt(first));
        out.println(list.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        System.out.println(BigInteger.TEN.pow(Arrays.stream(numbers).sum()) + Arrays.toString(numbers));
        out.close();
    }
}
