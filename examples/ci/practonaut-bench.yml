# Fails a pull request that makes your agent worse than a committed baseline.
#
# Copy it to .github/workflows/, set the variable PRACTONAUT_SOURCE to a git URL of Practonaut that
# names a commit, and put your agent's command into AGENT. For the baseline, run the bench step's
# command once, and commit its report.json as practonaut-baseline.json.
name: Practonaut
on: pull_request
permissions:
  contents: read
jobs:
  bench:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      AGENT: python agent.py {mcp_url} {prompt} {usage_file}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install
        env:
          SOURCE: ${{ vars.PRACTONAUT_SOURCE }}
        run: |
          pip install "git+$SOURCE"
          # Ubuntu denies user namespaces by default, and the seal needs them.
          sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
          practonaut setup
      - name: Bench
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: practonaut bench --agent "$AGENT" --tasks excalidraw --seeds 3 --repeats 3 --max-cost 20 --out bench
      - name: Verify
        if: ${{ !cancelled() }}
        run: practonaut report bench --verify --html bench/report.html --junit bench/junit.xml
      - name: Compare with the baseline
        run: practonaut compare practonaut-baseline.json bench --fail-on-regression --html bench/compare.html
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: practonaut-bench
          path: bench
