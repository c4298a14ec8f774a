import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

public class Balloons {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt();
        List<int[]> ring = new ArrayList<>();
        for (int name = 1; name <= count; name++) {
            ring.add(new int[] {name, in.nextInt()});
        }
        StringBuilder order = new StringBuilder();
        int at = 0;
        while (!ring.isEmpty()) {
            at = Math.floorMod(at, ring.size());
            int[] popped = ring.remove(at);
            order.append(popped[0]).append(' ');
            at += popped[1] > 0 ? popped[1] - 1 : popped[1];
        }
        System.out.println(order.toString().trim());
    }
}
