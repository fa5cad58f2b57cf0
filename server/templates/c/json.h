/* Reads the arena's JSON in place. The arena writes valid JSON, with no spaces between its parts.
 *
 * A value is a pointer to its first character, or NULL if there is none. Read a number with atoi or atof. */
#ifndef JSON_H
#define JSON_H

#include <string.h>

/* Returns the first character after a value. */
static inline const char *json_end(const char *at) {
    for (int depth = 0; *at && (depth > 0 || !strchr(",:]}", *at)); at++) {
        if (*at == '"') {
            for (at++; *at != '"'; at++) at += *at == '\\';
        }
        depth += (*at == '[' || *at == '{') - (*at == ']' || *at == '}');
    }
    return at;
}

static inline int json_length(const char *value) { return (int)(json_end(value) - value); }

/* Whether a value is written exactly as `text`. A string's text includes its quotes. */
static inline int json_is(const char *value, const char *text) {
    return value && json_length(value) == (int)strlen(text) && strncmp(value, text, strlen(text)) == 0;
}

/* Returns the first item of a list, or the first key of an object. */
static inline const char *json_first(const char *value) {
    return value && (*value == '[' || *value == '{') && value[1] != ']' && value[1] != '}' ? value + 1 : NULL;
}

/* Returns the next item of a list. In an object, it goes from a key to its value, and from there to the next key. */
static inline const char *json_next(const char *item) {
    const char *end = json_end(item);
    return *end == ',' || *end == ':' ? end + 1 : NULL;
}

static inline const char *json_item(const char *list, int index) {
    const char *item = json_first(list);
    while (item && index-- > 0) item = json_next(item);
    return item;
}

static inline int json_count(const char *list) {
    int count = 0;
    for (const char *item = json_first(list); item; item = json_next(item)) count++;
    return count;
}

/* Returns a field of an object. */
static inline const char *json_get(const char *object, const char *name) {
    for (const char *key = json_first(object); key; key = json_next(json_next(key))) {
        if (json_length(key) == (int)strlen(name) + 2 && strncmp(key + 1, name, strlen(name)) == 0) {
            return json_next(key);
        }
    }
    return NULL;
}

#endif
