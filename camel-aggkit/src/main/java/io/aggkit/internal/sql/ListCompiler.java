package io.aggkit.internal.sql;

import io.aggkit.AggkitException;
import io.aggkit.internal.expr.Expr;
import io.aggkit.internal.expr.Item;
import io.aggkit.internal.expr.SqlOperator;
import io.aggkit.internal.expr.Star;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Compiles the lists of expressions in options, each kind by its own rules. */
record ListCompiler(OptionText source, Scope scope) {
    List<Item> items(List<Node.Entry> entries) {
        return entries.stream()
                .map(entry -> new ExprCompiler(source, scope).item(entry))
                .toList();
    }

    List<Item> select(List<Node.Entry> entries) {
        List<Item> items = new ArrayList<>();
        ExprCompiler.Alias latest = null;
        for (Node.Entry entry : entries) {
            if (entry.node().form() instanceof Node.Star star) {
                items.add(source.at(entry.node().start(), () -> star(star, entry)));
                continue;
            }
            Item item = new ExprCompiler(source, scope, latest).item(entry);
            latest = entry.alias() == null ? latest : new ExprCompiler.Alias(entry.alias(), entry.node(), latest);
            Expr expr = item.expr();
            Object key = entry.alias() == null ? new Object() : Objects.requireNonNull(latest);
            items.add(new Item(item.name(), Expr.remembered(key, expr.text(), expr), item.canonical(), false));
        }
        return items;
    }

    private Item star(Node.Star star, Node.Entry entry) {
        if (entry.alias() != null) {
            throw new AggkitException("* stands for many columns, so it takes no name");
        }
        Node parent = star.parent();
        Expr row = scope.row();
        Expr rows = parent == null ? row : new ExprCompiler(source, scope).compile(parent);
        // To ask for a column is to have its name checked.
        if (parent == null || parent.form() instanceof Node.Field) {
            List<String> path = parent == null ? List.of() : Objects.requireNonNull(parent.path());
            star.excluded()
                    .forEach(name -> scope.column(
                            Stream.concat(path.stream(), Stream.of(name)).toList()));
        }
        String text = source.of(entry.node());
        return new Item(
                text,
                new Star(text, rows, parent != null, star.excluded()),
                entry.node().canonical(),
                false);
    }

    Sql.KeyList keys(List<Node.Entry> entries) {
        Node.Entry last = entries.get(entries.size() - 1);
        if (!(last.node().form() instanceof Node.Call call && call.name().equals("rollup"))) {
            return new Sql.KeyList(items(entries), 0);
        }
        if (last.alias() != null
                || !call.isPlain()
                || call.arguments().isEmpty()
                || !(call.arguments().get(0).form() instanceof Node.Columns columns)) {
            throw source.error(
                    last.node().start(), "rollup takes keys and nothing else, as in: rollup(year(day) as year, shop)");
        }
        return new Sql.KeyList(
                items(Stream.concat(entries.stream().limit(entries.size() - 1L), columns.entries().stream())
                        .toList()),
                columns.entries().size());
    }

    List<Sql.Match> matches(List<Node.Entry> entries) {
        List<Sql.Match> matches = new ArrayList<>();
        for (Node.Entry entry : entries) {
            Node node = entry.node();
            String alias = entry.alias();
            if (alias != null) {
                matches.add(new Sql.Match(own(node), '"' + alias.replace("\"", "\"\"") + '"', List.of(alias)));
            } else if (node.form() instanceof Node.Chain chain
                    && chain.operators().get(0) == SqlOperator.AND) {
                chain.operands().forEach(part -> matches.add(match(part)));
            } else {
                matches.add(match(node));
            }
        }
        return matches;
    }

    private Sql.Match match(Node node) {
        if (!(node.form() instanceof Node.Operation operation
                && operation.operator().compares())) {
            return new Sql.Match(own(node), source.of(node), columnsIn(node));
        }
        if (operation.operator() != SqlOperator.EQUAL) {
            throw source.error(node.start(), "A look-up finds equal keys, as in: sku = code");
        }
        Node own = operation.operands().get(0);
        Node other = operation.operands().get(1);
        List<String> repeated = new ArrayList<>(columnsIn(other));
        if (other.path() == null) {
            repeated.retainAll(columnsIn(own));
        }
        return new Sql.Match(own(own), source.of(other), repeated);
    }

    private Item own(Node node) {
        return new ExprCompiler(source, scope).item(new Node.Entry(node, null, false));
    }

    private static List<String> columnsIn(Node node) {
        Node.Form form = node.form();
        List<String> path = node.path();
        if (path != null) {
            return path.size() == 1 ? path : List.of();
        }
        List<Node> parts = form instanceof Node.Call call
                ? call.arguments()
                : form instanceof Node.Chain chain
                        ? chain.operands()
                        : form instanceof Node.Operation operation
                                ? operation.operands()
                                : form instanceof Node.Cast cast ? List.of(cast.operand()) : List.of();
        return parts.stream().flatMap(part -> columnsIn(part).stream()).toList();
    }

    List<Sql.Unnested> unnested(List<Node.Entry> entries, Consumer<Sql.Unnested> each) {
        List<Sql.Unnested> all = new ArrayList<>();
        for (Node.Entry entry : entries) {
            List<String> path = entry.alias() != null
                    ? List.of(entry.alias())
                    : entry.node().path();
            if (path == null) {
                throw source.error(
                        entry.node().start(), "Its items need a name, as in: string_split(tags, ',') as tag");
            }
            Sql.Unnested unnested = new Sql.Unnested(own(entry.node()).expr(), path);
            all.add(unnested);
            each.accept(unnested);
        }
        return all;
    }
}
