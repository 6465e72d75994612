package dev.semel.sandbox;

import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a fresh shop. */
abstract class ShopTestBase {
    Shop shop;
    Sandbox sandbox;

    @BeforeEach
    void openShop() throws IOException {
        shop = new Shop(Shop.QUICK);
        sandbox = shop.sandbox;
    }

    @AfterEach
    void closeShop() {
        shop.close();
    }
}
