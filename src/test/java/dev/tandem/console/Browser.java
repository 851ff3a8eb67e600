package dev.tandem.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tandem.support.Command;
import java.io.File;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** A headless Chromium. Elements are named by CSS selectors, and each step waits until the page allows it. */
final class Browser implements AutoCloseable {
    private final ChromeDriver driver;

    Browser() {
        // With both paths given, Selenium downloads nothing.
        List<String> programs =
                Command.run(List.of("scripts/chromium-bin")).orThrow().lines().toList();
        ChromeOptions options = new ChromeOptions()
                .setBinary(programs.get(0))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--hide-scrollbars");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(new File(programs.get(1)))
                        .build(),
                options);
        resize(1360, 860);
    }

    static void eventually(ThrowingRunnable step) {
        await().atMost(Duration.ofSeconds(45))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(step);
    }

    void resize(int width, int height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
    }

    /** As the system's setting would. */
    void prefer(String scheme) {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
    }

    void open(String address) {
        driver.get(address);
    }

    void signIn(String token) {
        type("#token", token + Keys.ENTER);
    }

    List<WebElement> all(String selector) {
        return driver.findElements(By.cssSelector(selector));
    }

    List<String> texts(String selector) {
        return all(selector).stream().map(WebElement::getText).toList();
    }

    void sees(String selector, String... texts) {
        eventually(() -> assertThat(String.join("\n", texts(selector)))
                .as(() -> selector + " in\n" + texts("body"))
                .contains(texts));
    }

    void type(String selector, String text) {
        eventually(() -> {
            WebElement field = driver.findElement(By.cssSelector(selector));
            field.clear();
            field.sendKeys(text);
        });
    }

    /** Presses, by the keyboard, the first button or link inside of {@code within} whose text begins so. */
    void press(String within, String label) {
        eventually(() -> all(within + " :is(a, button:enabled):not([aria-disabled])").stream()
                .filter(element -> element.getText().startsWith(label))
                .findFirst()
                .orElseThrow(() -> new AssertionError("no " + label + " in " + within + " of\n" + texts("body")))
                .sendKeys(Keys.ENTER));
    }

    Object evaluate(String expression) {
        return driver.executeScript("return " + expression);
    }

    /** Those since the last call. A breach of the content policy is one, and so is a request that fails. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().intValue() >= Level.WARNING.intValue())
                .map(LogEntry::getMessage)
                .toList();
    }

    byte[] picture() {
        return driver.getScreenshotAs(OutputType.BYTES);
    }

    @Override
    public void close() {
        driver.quit();
    }
}
