from concurrent.futures import ThreadPoolExecutor
from itertools import permutations

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from tests.people import Person
from tests.servers import Server

ids, racks = st.sampled_from("abc"), st.integers(1, 3)
requests = st.one_of(
    st.tuples(st.just("record"), ids, racks, st.integers(-1, 0)),
    st.tuples(st.just("correct"), ids, st.none() | racks, st.booleans()),
    st.tuples(st.just("undo"), ids, st.none(), st.integers(-1, 0)),
)


def modelled(rounds, view, request):
    """The model: a list of racks for each round, None where removed. Returns the status and the new rounds."""
    kind, id, rack, more = request
    versions = rounds.get(id)
    if kind == "record":
        if versions:
            return 201 if versions[0] == rack else 409, rounds
        return (201, rounds | {id: [rack]}) if max(len(view) + more, 0) == len(rounds) else (409, rounds)
    if not versions:
        return 404, rounds
    if kind == "undo":
        revision = max(len(view.get(id, [])) + more, 1)
        rack = [None, *versions][revision - 1]
        refused = revision != len(versions)
    else:
        refused = versions[-1] is None or (more and rounds != view)
    if versions[-1] == rack:
        return 200, rounds
    return (409, rounds) if refused else (200, rounds | {id: [*versions, rack]})


@pytest.mark.both_databases
def test_simultaneous_requests_act_as_if_they_came_in_some_order(app):
    class Table(RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.game, self.rounds = Person(app).starts(players=["Ana", "Ben"], open=True), {}

        def send(self, request, version):
            kind, id, rack, more = request
            client, api, body = app.test_client(), self.game.api, {"ending": "out", "racks": ["", rack]}
            if kind == "record":
                return client.post(f"{api}/rounds", json=body | {"id": id, "seen": max(len(self.rounds) + more, 0)})
            if kind == "undo":
                return client.post(
                    f"{api}/undo", json={"id": id, "revision": max(len(self.rounds.get(id, [])) + more, 1)}
                )
            headers = {"If-Match": version} if more else {}
            return client.open(f"{api}/rounds/{id}", method="PUT" if rack else "DELETE", json=body, headers=headers)

        @rule(batch=st.lists(requests, min_size=1, max_size=4))
        def phones_act_at_once(self, batch):
            version = self.game.client.get(self.game.api).headers["ETag"]
            with ThreadPoolExecutor(4) as phones:
                statuses = list(phones.map(lambda request: self.send(request, version).status_code, batch))
            stored = {}
            for change in self.game.client.get("/scorebook.json").json["games"][0]["changes"][1:]:
                (played,) = change["rounds"]
                stored.setdefault(played["id"], []).append(None if "removed" in played else played["entry"]["racks"][1])
            outcomes = []
            for order in permutations(range(len(batch))):
                rounds, expected = self.rounds, [None] * len(batch)
                for index in order:
                    expected[index], rounds = modelled(rounds, self.rounds, batch[index])
                outcomes.append((expected, list(rounds.items())))
            assert (statuses, list(stored.items())) in outcomes
            self.rounds = stored
            assert self.game.column("total")[0] == sum(versions[-1] or 0 for versions in stored.values())

    run_state_machine_as_test(Table, settings=settings(max_examples=10, stateful_step_count=12))


@pytest.mark.both_databases
def test_two_server_processes_share_one_database(tmp_path, database_url):
    one, two = servers = [Server(tmp_path, COMPANION_DATABASE_URL=database_url) for _ in range(2)]
    try:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(Server.start, servers))
            game = one.new_game(open=True)

            def record(phone, seen):
                body = {"id": f"{seen}-{phone}", "seen": seen, "ending": "out", "racks": ["", 1, 1, 1]}
                return servers[phone % 2].call("POST", f"{game['api_url']}/rounds", body)[0]

            for seen in range(10):
                assert sorted(pool.map(record, range(8), [seen] * 8)) == [201] + [409] * 7
        assert two.state(game)["players"][0]["total"] == 30
    finally:
        for server in servers:
            server.kill()
