import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Plays random moves, in any game, over standard input and output.
 *
 * <pre>arena match "stdio:java agents/java/RandomAgent.java" random</pre>
 *
 * Each line of input is one JSON message with no spaces between its parts, so a search for a key finds its value.
 * Print anything but moves to System.err.
 */
public class RandomAgent {
    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in));
        var random = new Random();
        int me = 0;
        for (String line; (line = input.readLine()) != null; ) {
            if (line.contains("\"type\":\"setup\"")) {
                me = numbers(line, "player_id")[0];
            } else if (line.contains("\"type\":\"state\"") && numbers(line, "current_turn")[0] == me) {
                // numbers(line, "board") would give the board, row by row.
                int[] actions = numbers(line, "valid_actions");
                if (line.contains("\"game\":\"connect-four\"")) {
                    System.out.printf("{\"action\":\"move\",\"column\":%s}%n", actions[random.nextInt(actions.length)]);
                } else {
                    int at = 2 * random.nextInt(actions.length / 2);
                    System.out.printf("{\"action\":\"move\",\"x\":%s,\"y\":%s}%n", actions[at], actions[at + 1]);
                }
                System.out.flush();
            }
        }
    }

    /** The numbers in a key's value, which is a number or a list such as [3,4] or [[3,2],[2,3]]. */
    static int[] numbers(String line, String key) {
        String value = line.split("\"" + key + "\":", 2)[1].split("\"", 2)[0];
        return Pattern.compile("\\d+").matcher(value).results().mapToInt(n -> Integer.parseInt(n.group())).toArray();
    }
}
