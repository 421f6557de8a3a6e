package io.aggkit.benchmarks;

/** A sale as a record. */
public record Sale(String shop, long amount) {}
