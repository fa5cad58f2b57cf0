/* An agent for any game. The arena writes one JSON message on each line of its input, and reads its moves from its
 * output. So print everything else to stderr. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "json.h"

static double centre = 1;

/* Says how good an action looks. This is the first thing to improve.
 *
 * An action is a column, [x, y], or a name such as "a2-a3". The cell json_item(json_item(board, y), x) is 0 if it is
 * empty, and json_get(state, "current_turn") for your pieces. */
static double value(const char *state, const char *action) {
    double luck = (double)rand() / RAND_MAX;
    if (*action == '"') return luck;
    const char *board = json_get(state, "board");
    double middle_x = (json_count(json_first(board)) - 1) / 2.0, middle_y = (json_count(board) - 1) / 2.0;
    double x = atoi(*action == '[' ? json_item(action, 0) : action);
    double y = *action == '[' ? atoi(json_item(action, 1)) : middle_y;
    return luck - centre * (fabs(x - middle_x) + fabs(y - middle_y));
}

/* Prints the message that plays the best action. */
static void answer(const char *state) {
    /* A game that is not native takes an action's name. If `valid_actions` has something else, the names are here. */
    const char *names = json_get(json_get(state, "arena"), "actions");
    const char *best = json_first(names ? names : json_get(state, "valid_actions"));
    double best_value = value(state, best);
    for (const char *action = json_next(best); action; action = json_next(action)) {
        double own = value(state, action);
        if (own > best_value) {
            best = action;
            best_value = own;
        }
    }
    printf("{\"action\":\"move\",");
    if (*best == '[') {
        printf("\"x\":%d,\"y\":%d", atoi(json_item(best, 0)), atoi(json_item(best, 1)));
    } else {
        printf("\"%s\":%.*s", *best == '"' ? "move" : "column", json_length(best), best);
    }
    printf(",\"turn_id\":%lld,\"info\":{\"eval\":%g}}\n", atoll(json_get(state, "turn_id")), best_value);
    fflush(stdout); /* Without this, the move stays in the buffer and the arena never gets it. */
}

int main(int count, char **arguments) {
    if (count > 1 && !(count == 3 && !strcmp(arguments[1], "--centre") && sscanf(arguments[2], "%lf", &centre) == 1)) {
        fprintf(stderr, "the only flag is --centre NUMBER\n");
        return 2;
    }
    static char line[1 << 21]; /* longer than any message */
    int me = 0;
    while (fgets(line, sizeof line, stdin)) {
        const char *type = json_get(line, "type");
        if (json_is(type, "\"setup\"")) {
            me = atoi(json_get(line, "player_id"));
        } else if (json_is(type, "\"state\"") && atoi(json_get(line, "current_turn")) == me) {
            answer(line);
        }
    }
    return 0;
}
