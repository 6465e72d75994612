package dev.semel.example.shop;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Stands in for the shop's database. Replacing the file is its transaction. */
record OrderFile(Path file) {

    private static final ObjectMapper JSON = new ObjectMapper();

    /** {@code shipments} is what the warehouse works through: an order's ID for each parcel. */
    record Content(Map<String, Order> orders, List<String> shipments) {}

    Content read() throws IOException {
        return Files.exists(file)
                ? JSON.readValue(file.toFile(), Content.class)
                : new Content(new TreeMap<>(), new ArrayList<>());
    }

    Optional<Order> find(String id) throws IOException {
        return Optional.ofNullable(read().orders().get(id));
    }

    /** The order and its shipment are saved together or not at all, so no crash can ship it twice or never. */
    void save(Order order, boolean ship) throws IOException {
        Content content = read();
        content.orders().put(order.id(), order);
        if (ship) {
            content.shipments().add(order.id());
        }
        Path next = file.resolveSibling(file.getFileName() + ".next");
        Files.write(
                next,
                JSON.writeValueAsBytes(content),
                StandardOpenOption.CREATE,
                StandardOpenOption.TRUNCATE_EXISTING,
                StandardOpenOption.SYNC);
        Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    }
}
