import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Plays random moves, in the five native games. It uses standard input and output.
 *
 * <pre>arena match "stdio:java agents/java/RandomAgent.java" random</pre>
 *
 * Each line of input is one JSON message with no spaces between its parts. So we can find a value by searching for
 * its key. Print only moves to System.out, and print everything else to System.err.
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
                // To get the board row by row, call numbers(line, "board").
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

    /** Returns the numbers in a key's value. The value is one number, or a list such as [3,4] or [[3,2],[2,3]]. */
    static int[] numbers(String line, String key) {
        String value = line.split("\"" + key + "\":", 2)[1].split("\"", 2)[0];
        return Pattern.compile("\\d+").matcher(value).results().mapToInt(n -> Integer.parseInt(n.group())).toArray();
    }
}
