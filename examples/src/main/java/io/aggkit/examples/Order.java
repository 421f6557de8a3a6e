package io.aggkit.examples;

import java.math.BigDecimal;

/** The row type of the examples. */
public record Order(String id, String shop, String status, BigDecimal amount) {
    boolean isPaid() {
        return status.equals("paid");
    }
}
