import polars as pl


def test_workers_draw_and_use_an_audit_as_one_process_does(client, planted, planted_model, tmp_path):
    for number, part in enumerate(pl.DataFrame({"text": planted[0]}).iter_slices(170)):
        part.write_parquet(tmp_path / f"{number}.parquet")
    audit = planted_model.audit(tmp_path, 50, client=client)
    assert audit.equals(planted_model.audit(tmp_path, 50))
    audit = audit.with_columns(correct_path=pl.Series(planted_model.predict(audit["text"]).tolist()))
    counts = planted_model.count(tmp_path, audit=audit, multi=True, client=client)
    assert counts.equals(planted_model.count(tmp_path, audit=audit, multi=True))
    assert planted_model.evaluate(tmp_path, audit=audit, client=client)["accuracy"] == 1
