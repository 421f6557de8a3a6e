package io.aggkit.expr;

/**
 * One entry of a list of expressions.
 *
 * @param name its alias, else its text as written, a quoted column name without its quotes
 * @param canonical the same for two expressions that differ only in spacing or in the letter case of keywords
 * @param descending whether {@code desc} follows it in a sort
 */
public record Item(String name, Expr expr, String canonical, boolean descending) {}
