import java.util.ArrayList;
import java.util.List;

/** A JSON value from the arena, kept as text. The arena writes valid JSON, with no spaces between its parts. */
record Json(String text) {
    boolean isList() {
        return text.startsWith("[");
    }

    boolean isString() {
        return text.startsWith("\"");
    }

    double number() {
        return Double.parseDouble(text);
    }

    /** Returns what is between the quotes. Escapes such as \n stay as they are. */
    String string() {
        return text.substring(1, text.length() - 1);
    }

    /** Returns a field of an object, or the JSON value null if there is none. */
    Json get(String key) {
        List<Json> parts = items();
        for (int index = 0; index + 1 < parts.size(); index += 2) {
            if (parts.get(index).string().equals(key)) return parts.get(index + 1);
        }
        return new Json("null");
    }

    Json item(int index) {
        return items().get(index);
    }

    /** Returns the items of a list, or each key and value of an object. It reads the text, so keep the result. */
    List<Json> items() {
        var items = new ArrayList<Json>();
        boolean inString = false;
        for (int at = 0, start = 1, depth = 0; at < text.length(); at++) {
            char c = text.charAt(at);
            if (inString && c == '\\') at++;
            if (c == '"') inString = !inString;
            if (inString) continue;
            if (depth == 1 && ",:]}".indexOf(c) >= 0 && at > start) {
                items.add(new Json(text.substring(start, at)));
                start = at + 1;
            }
            if (c == '[' || c == '{') depth++;
            if (c == ']' || c == '}') depth--;
        }
        return items;
    }

    @Override
    public String toString() {
        return text;
    }
}
