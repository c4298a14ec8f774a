import java.util.Scanner;

public class Balloons {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt();
        int[] paper = new int[count];
        int[] left = new int[count];
        int[] right = new int[count];
        for (int i = 0; i < count; i++) {
            paper[i] = in.nextInt();
            right[i] = (i + 1) % count;
            left[right[i]] = i;
        }
        int at = 0;
        for (int popped = 1; popped <= count; popped++) {
            System.out.print((at + 1) + (popped < count ? " " : "\n"));
            right[left[at]] = right[at];
            left[right[at]] = left[at];
            int[] way = paper[at] > 0 ? right : left;
            for (int steps = Math.abs(paper[at]); steps > 0; steps--) {
                at = way[at];
            }
        }
    }
}
