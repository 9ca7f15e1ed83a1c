import tagbridge
from tagbridge.cli.options import GENERAL, General, Output
from tagbridge.cli.printing import show, show_json, table


def align(
    *,
    source: str | None = None,
    target: str | None = None,
    parallel: str | None = None,
    sides: str | None = None,
    unchecked: bool = False,
    letters: str | None = None,
    output: Output | None = None,
    aligner: str = "hmm",
    encoder: str | None = None,
    symmetrize: str | None = None,
    probabilities: bool = False,
    tokens: str | None = None,
    save: str | None = None,
    model: str | None = None,
    gold: str | None = None,
    json: bool = False,
    general: General = GENERAL,
) -> None:
    """Link the words of parallel text: `0-0 1-2`, one line for each pair.

    Links count the words between spaces from zero, source first.

    Example: `tagbridge align --source news.eng --target news.hau -o news.links`

    Parameters
    ----------
    source
        Text in one language.
    target
        Its translation, line for line.
    parallel
        Both languages in one file: TSV, `|||` or TMX.
    sides
        Which columns or languages of --parallel to use, source first: 1,3 or en,fr.
    unchecked
        Link every pair, without checking that the lines are in step.
    letters
        The marks that are letters in the target language, as in `induce`.
    output
        The file to write, in place of standard output.
    aligner
        The kind of aligner: hmm, fast-align, ibm3, encoder (the HMM, guided by a pretrained
        encoder) or encoder-alone.
    encoder
        For those two, a Hugging Face name or a folder, in place of LaBSE.
    symmetrize
        How to join the two directions: posterior, forward, reverse, intersection, union or
        grow-diag-final-and. By default, what suits the aligner.
    probabilities
        Write each link with its probability, as `0-0:0.98`.
    tokens
        Write the tokenised pairs to this file, and make the links count those tokens.
    save
        Save the trained aligner to this file.
    model
        Use this saved aligner in place of training one.
    gold
        Print the error rate against these links, which cover the first pairs or all.
    json
        Print the error rate as JSON.
    """
    from tagbridge.formats.endings import OutputKind
    from tagbridge.formats.output import check_output, write_text

    outputs = [output, tokens, save]
    kinds: tuple[OutputKind, ...] = ("links", "tokens", "model")
    for number, path in enumerate(outputs):
        check_output(path, [source, target, parallel, model, gold], outputs[:number], kinds[number])
    alignment = tagbridge.align(
        source,
        target,
        parallel=parallel,
        sides=sides,
        unchecked=unchecked,
        letters=letters,
        aligner=aligner,
        encoder=encoder,
        model=model,
        symmetrize=symmetrize,
        number_tokens=tokens is not None,
        pretokenized=general.pretokenized,
        encoding=general.encoding,
        threads=general.threads,
    )
    scores = alignment.score(gold, general.encoding) if gold else None
    if save:
        alignment.model.save(save)
    if tokens:
        write_text(
            tokens, ["".join(f"{' '.join(s)}\t{' '.join(t)}\n" for s, t in alignment.words())]
        )
    if output or not scores:
        write_text(output or "-", [alignment.formatted(probabilities)])
    if scores and json:
        show_json(scores._asdict())
    elif scores:
        show(table(("Error rate", "Precision", "Recall"), [scores]))
