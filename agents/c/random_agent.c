/* Plays random moves, in the five native games. It uses standard input and output.
 *
 *     cc -o bot agents/c/random_agent.c
 *     arena match stdio:./bot random
 *
 * On Windows, compile with `gcc -o bot.exe agents/c/random_agent.c`, and write `stdio:./bot.exe`.
 *
 * Each line of input is one JSON message with no spaces between its parts. So we can find a value by searching for
 * its key. Print only moves to standard output, and print everything else to standard error.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Large enough for the longest `state` message of 19x19 Go. */
static char line[1 << 16];

/* Returns the text after `key`, or NULL if this message does not contain `key`. */
static char *after(const char *key) {
    char *found = strstr(line, key);
    return found ? found + strlen(key) : NULL;
}

/* Reads the numbers of a list such as [3,4] or [[3,2],[2,3]], and returns how many there were. */
static int read_numbers(char *text, int *numbers) {
    int count = 0, depth = 0;
    do {
        if (*text >= '0' && *text <= '9') {
            numbers[count++] = (int)strtol(text, &text, 10);
        } else {
            depth += (*text == '[') - (*text == ']');
            text++;
        }
    } while (depth > 0);
    return count;
}

int main(void) {
    int me = 0, actions[2 * 19 * 19];
    while (fgets(line, sizeof line, stdin)) {
        if (after("\"type\":\"setup\"")) {
            me = atoi(after("\"player_id\":"));
        } else if (after("\"type\":\"state\"") && atoi(after("\"current_turn\":")) == me) {
            /* To get the board row by row, call read_numbers(after("\"board\":"), cells). */
            int count = read_numbers(after("\"valid_actions\":"), actions);
            if (after("\"game\":\"connect-four\"")) {
                printf("{\"action\":\"move\",\"column\":%d}\n", actions[rand() % count]);
            } else {
                int *action = &actions[2 * (rand() % (count / 2))];
                printf("{\"action\":\"move\",\"x\":%d,\"y\":%d}\n", action[0], action[1]);
            }
            fflush(stdout); /* Without this, the move stays in the buffer and the arena never gets it. */
        }
    }
    return 0;
}
