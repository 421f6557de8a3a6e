package io.aggkit.internal.expr;

import java.util.Set;

/** What SQL writes with symbols and keywords. */
public enum SqlOperator {
    ADD("+"),
    SUBTRACT("-"),
    MULTIPLY("*"),
    DIVIDE("/"),
    DIV("div"),
    REMAINDER("%"),
    NEGATE("-"),
    CONCAT("||"),
    AND("and"),
    OR("or"),
    NOT("not"),
    EQUAL("="),
    NOT_EQUAL("<>"),
    LESS("<"),
    AT_MOST("<="),
    GREATER(">"),
    AT_LEAST(">="),
    DISTINCT_FROM("is distinct from"),
    IS_NULL("is null"),
    IS_TRUE("is true"),
    IS_FALSE("is false"),
    IN("in"),
    BETWEEN("between"),
    LIKE("like"),
    ILIKE("ilike"),
    /** Conditions and results in turn, then the result for all other rows. */
    CASE("case when"),
    /** A subject, then as {@link #CASE} with values to compare it with. */
    CASE_OF("case");

    private final String sql;

    SqlOperator(String sql) {
        this.sql = sql;
    }

    public boolean compares() {
        return Set.of(EQUAL, NOT_EQUAL, LESS, AT_MOST, GREATER, AT_LEAST, BETWEEN, LIKE, ILIKE)
                .contains(this);
    }

    @Override
    public String toString() {
        return sql;
    }
}
