/** Reading and writing Excel workbooks, with fastexcel. */
@org.jspecify.annotations.NullMarked
package io.aggkit.internal.format.xlsx;
