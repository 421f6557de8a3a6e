package io.aggkit.expr;

/** What SQL writes with symbols and keywords. */
enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    DIV,
    REMAINDER,
    NEGATE,
    CONCAT,
    AND,
    OR,
    NOT,
    EQUAL,
    NOT_EQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    DISTINCT_FROM,
    IS_NULL,
    IS_TRUE,
    IS_FALSE,
    IN,
    BETWEEN,
    LIKE,
    ILIKE,
    /** Conditions and results in turn, then the result for all other rows. */
    CASE,
    /** A subject, then as {@link #CASE} with values to compare it with. */
    CASE_OF
}
