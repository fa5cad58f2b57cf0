import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;

/**
 * An agent for any game. The arena writes one JSON message on each line of its input, and reads its moves from its
 * output. So print everything else to System.err.
 */
public class Agent {
    static double centre = 1;

    /**
     * Says how good an action looks. This is the first thing to improve.
     *
     * <p>An action is a column, [x, y], or a name such as "a2-a3". The cell board.item(y).item(x) is 0 if it is
     * empty, and state.get("current_turn") for your pieces.
     */
    static double value(Json state, Json action) {
        if (action.isString()) return Math.random();
        Json board = state.get("board");
        double middleX = (board.item(0).items().size() - 1) / 2.0, middleY = (board.items().size() - 1) / 2.0;
        double x = action.isList() ? action.item(0).number() : action.number();
        double y = action.isList() ? action.item(1).number() : middleY;
        return Math.random() - centre * (Math.abs(x - middleX) + Math.abs(y - middleY));
    }

    /** Returns the message that plays the best action. */
    static String answer(Json state) {
        // A game that is not native takes an action's name. If `valid_actions` has something else, the names are here.
        Json names = state.get("arena").get("actions");
        Json best = null;
        double bestValue = 0;
        for (Json action : (names.isList() ? names : state.get("valid_actions")).items()) {
            double value = value(state, action);
            if (best == null || value > bestValue) {
                best = action;
                bestValue = value;
            }
        }
        String fields = best.isList() ? "\"x\":" + best.item(0) + ",\"y\":" + best.item(1)
                : (best.isString() ? "\"move\":" : "\"column\":") + best;
        return "{\"action\":\"move\"," + fields + ",\"turn_id\":" + state.get("turn_id")
                + ",\"info\":{\"eval\":" + bestValue + "}}";
    }

    public static void main(String[] arguments) throws IOException {
        if (arguments.length == 2 && arguments[0].equals("--centre")) {
            centre = Double.parseDouble(arguments[1]);
        } else if (arguments.length > 0) {
            throw new IllegalArgumentException("the only flag is --centre NUMBER");
        }
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        var output = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        String me = null;
        for (String line; (line = input.readLine()) != null; ) {
            Json message = new Json(line);
            String type = message.get("type").string();
            if (type.equals("setup")) {
                me = message.get("player_id").text();
            } else if (type.equals("state") && message.get("current_turn").text().equals(me)) {
                output.println(answer(message));
            }
        }
    }
}
