package dev.lorekeep;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.lorekeep.testing.CommandsInProcess;
import dev.lorekeep.testing.Run;
import dev.lorekeep.testing.Server;
import dev.lorekeep.testing.UserTest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@CommandsInProcess
class ProjectsIT extends UserTest {
    @BeforeEach
    void withoutTheModel() {
        keywordsOnly();
    }

    @Test
    void aRepositorysNotesStayWithItAndPreferencesFollowTheUser() throws IOException {
        folder = repository("billing", "git@example.com:Acme/Billing.git");
        Server inside = start();
        JsonNode note = inside.call("remember", "text", "The badger service restarts nightly.");
        JsonNode preference = inside.call("remember", "text", "Prefers badger emoji.", "kind", "preference");
        assertThat(List.of(
                        note.get("project").asText(), preference.get("project").asText()))
                .containsExactly("acme--billing", "global");

        folder = home;
        Server atHome = start();
        assertThat(atHome.find("badger")).hasSize(2);
        assertThat(atHome.call("remember", "text", "From home.").get("project").asText())
                .isEqualTo("global");

        folder = repository("other", null);
        Server elsewhere = start();
        assertThat(elsewhere.find("badger"))
                .containsExactly(preference.get("id").asText());
        assertThat(elsewhere.find("badger", "project", "*")).hasSize(2);
        for (String name :
                List.of("billing", "acme/billing", home.resolve("billing").toString())) {
            assertThat(elsewhere.find("badger", "project", name)).hasSize(2);
            assertThat(elsewhere.listed("project", name))
                    .containsExactly(note.get("id").asText());
        }
        assertThat(elsewhere
                        .call("search", "query", "badger", "project", "biling")
                        .get("notice")
                        .asText())
                .contains("biling has no notes");
    }

    @Test
    void subfoldersWorktreesAndClonesAreOneProject() throws IOException {
        Path repository = repository("atlas", null);
        Run.git(repository, "worktree", "add", "-q", "../hotfix");
        Run.git(home, "clone", "-q", "atlas", "second-copy");

        for (Path place : List.of(
                repository,
                Files.createDirectories(repository.resolve("src/main")),
                home.resolve("hotfix"),
                home.resolve("second-copy"))) {
            assertThat(projectOf(place)).as(place.toString()).isEqualTo("atlas");
        }
    }

    @Test
    void gainingOrRenamingARemoteHidesNoNotes() throws IOException {
        Path repository = repository("atlas", null);
        folder = repository;
        run("remember", "Saved before there was a remote.").succeeded();

        Run.git(repository, "remote", "add", "origin", "https://user:word@example.com/acme/maps.git");
        assertThat(projectOf(repository)).isEqualTo("atlas");
        Run.git(repository, "remote", "set-url", "origin", "git@example.com:newco/charts.git");
        assertThat(run("search", "remote", "--json").json().get("results")).hasSize(1);

        assertThat(projectOf(repository("fresh-clone", "https://example.com/newco/charts")))
                .isEqualTo("atlas");
        assertThat(git("log", "-p")).doesNotContain("user:word");
    }

    @Test
    void anotherRepositoryInTheSameFolderIsAnotherProject() throws IOException {
        folder = repository("work", "https://example.com/acme/one.git");
        run("remember", "About one.").succeeded();
        Files.move(folder, home.resolve("moved"));
        Files.move(repository("next", "https://example.com/acme/two.git"), folder);

        assertThat(projectOf(home.resolve("work"))).isEqualTo("acme--two");
        assertThat(projectOf(home.resolve("moved"))).isEqualTo("acme--one");
    }

    @Test
    void projectUseTiesAFolderOrEveryClone() throws IOException {
        Path first = repository("first", "https://example.com/acme/api.git");
        folder = repository("second", "git@example.com:acme/api.git");
        run("remember", "Saved under the old name.").succeeded();
        folder = first;
        run("project", "use", "Platform").succeeded();
        folder = Files.createDirectories(home.resolve("papers"));
        assertThat(projectOf(folder)).isEmpty();
        run("project", "use", "thesis").succeeded();

        assertThat(projectOf(home.resolve("second"))).isEqualTo("platform");
        assertThat(projectOf(Files.createDirectory(home.resolve("papers/draft"))))
                .isEqualTo("thesis");
        assertThat(Run.git(first, "status", "--porcelain")).isEmpty();
        folder = home;
        assertThat(run("project", "use", "everything").err()).startsWith("invalid: ");
    }

    @Test
    void aHomeFolderUnderGitIsNoProject() throws IOException {
        Run.git(home, "init", "-q");
        assertThat(projectOf(Files.createDirectory(home.resolve("Downloads")))).isEmpty();
    }

    @Test
    void aShortNameMustBeUnique() throws IOException {
        Server server = start();
        server.save("One.", "project", "acme/api");
        server.save("Two.", "project", "other/api");
        assertThat(server.refusal("remember", "text", "Three.", "project", "api"))
                .startsWith("invalid: ")
                .contains("acme--api", "other--api");
    }

    @Test
    void theClientsRootsOrVariableSayWhereItWorks() throws IOException {
        Server server = startWithRoot(repository("by root", null));
        assertThat(server.call("remember", "text", "One.").get("project").asText())
                .isEqualTo("by-root");
        server.moveRoot(repository("moved", null));
        assertThat(server.call("context").get("text").asText()).contains("Current project: moved");

        environment.put("CLAUDE_PROJECT_DIR", repository("stated", null).toString());
        assertThat(startWithRoot(home.resolve("moved"))
                        .call("remember", "text", "Two.")
                        .get("project")
                        .asText())
                .isEqualTo("stated");
        environment.put("LOREKEEP_PROJECT", "named");
        assertThat(start().call("remember", "text", "Three.").get("project").asText())
                .isEqualTo("named");
    }

    @Test
    void aConfinedServerReachesNothingElse() throws IOException {
        Server free = start();
        String hidden =
                free.save("The walrus budget is small.", "project", "finance", "title", "Budget", "pinned", true);
        String global = free.save("The walrus budget is small!", "kind", "preference");
        Server confined = start("--only-project", "docs");
        JsonNode own = confined.call("remember", "text", "The walrus budget is small", "kind", "preference");
        String id = own.get("id").asText();

        assertThat(own.get("project").asText()).isEqualTo("docs");
        String everything = own.toString()
                + confined.call("search", "query", "walrus", "project", "*")
                + confined.call("list")
                + confined.call("history")
                + confined.call("context");
        assertThat(everything).contains(id).doesNotContain(hidden, global, "finance");
        String unknown = confined.refusal("fetch", "id", "nothing");
        assertThat(List.of(
                        confined.refusal("fetch", "id", hidden),
                        confined.refusal("fetch", "id", "Budget"),
                        confined.refusal("history", "id", hidden),
                        confined.refusal("edit", "id", hidden, "append", "More."),
                        confined.refusal("forget", "id", hidden)))
                .containsOnly(unknown);
        assertThat(List.of(
                        confined.refusal("search", "query", "walrus", "project", "finance"),
                        confined.refusal("remember", "text", "Out.", "project", "global"),
                        confined.refusal("edit", "id", id, "project", "finance")))
                .allMatch(refusal -> refusal.startsWith("forbidden: "));
    }

    @Test
    void aWholeNameIsNeverTakenForAnothersShortName() throws IOException {
        Server free = start();
        free.save("Confidential.", "project", "client/api");
        assertThat(free.text(free.save("Odd name.", "project", "node_modules"))).isEqualTo("Odd name.");

        assertThat(start("--only-project", "api").find("confidential")).isEmpty();
        folder = repository("api", null);
        assertThat(start().call("remember", "text", "Ours.").get("project").asText())
                .isEqualTo("api");
    }

    private String projectOf(Path place) {
        folder = place;
        return run("project", "--json").json().path("project").asText();
    }
}
