package dev.lorekeep.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;

/** A test in which several machines act at random, once for each seed, under a clock that the test sets. */
public abstract class SeededMachinesTest {
    @TempDir
    protected Path root;

    protected final SetClock clock = new SetClock();
    protected final List<Machine> machines = new ArrayList<>();
    protected Random random;

    protected static LongStream seeds() {
        return Machine.seeds(4);
    }

    @AfterEach
    protected void closeMachines() throws IOException {
        for (Machine machine : machines) {
            machine.close();
        }
    }
}
