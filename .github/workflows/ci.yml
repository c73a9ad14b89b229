name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: node:20-bookworm
      # The agents' tests run in a network namespace that has only loopback.
      options: --init --cap-add SYS_ADMIN --cap-add NET_ADMIN --security-opt apparmor=unconfined
    services:
      postgres:
        image: postgres:16
        env:
          POSTGRES_HOST_AUTH_METHOD: trust
        options: --health-cmd "pg_isready -U postgres" --health-interval 2s --health-retries 30
    env:
      TIA_TEST_POSTGRES_URL: postgresql://postgres@postgres/postgres
      TIA_DATABASE_URL: postgresql://postgres@postgres/postgres
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Trust the checkout
        run: git config --system --add safe.directory '*'

      - name: Lint, types, layers, both test suites and the 80% coverage gate
        run: bash .ci/run

      - name: Apply the migrations to PostgreSQL
        if: ${{ !cancelled() }}
        run: node dist/tia.cjs keys list

      - name: Record the run
        if: ${{ !cancelled() }}
        run: node dist/tia.cjs record coverage/junit.xml coverage/lcov.info

      - name: Look for flaky tests, through an MCP client
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: node .ci/find-flaky-tests.mjs apps/core > coverage/flaky-tests.json

      - name: Report on the change
        id: report
        if: ${{ !cancelled() }}
        # A push that starts a branch has no base.
        continue-on-error: true
        run: node dist/tia.cjs report | tee coverage/report.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: coverage

      - name: Comment on the pull request
        if: ${{ !cancelled() && github.event_name == 'pull_request' && steps.report.outcome == 'success' }}
        # A fork's token cannot write.
        continue-on-error: true
        uses: actions/github-script@v7
        with:
          script: |
            const body = require("node:fs").readFileSync("coverage/report.md", "utf8");
            const issue = { ...context.repo, issue_number: context.issue.number };
            const comments = await github.paginate(github.rest.issues.listComments, issue);
            const own = comments.find((one) => one.user?.type === "Bot" && one.body?.startsWith("<!-- tia-report -->"));
            if (own) await github.rest.issues.updateComment({ ...context.repo, comment_id: own.id, body });
            else await github.rest.issues.createComment({ ...issue, body });
