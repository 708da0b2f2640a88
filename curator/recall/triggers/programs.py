"""What is known of common programs, to tell a command from the words around it."""

from curator.text.phrases import word_set

# Their first word says what they do.
WITH_SUBCOMMANDS = word_set("""
    git gh npm pnpm yarn bun deno pip uv poetry pipenv pdm conda cargo rustup go docker podman
    kubectl helm terraform tofu pulumi cdk aws gcloud az make just rake rails bundle gem composer
    artisan mix dotnet flutter dart pod swift brew apt apk dnf systemctl prisma alembic dbt bazel
    manage.py ruff playwright fly heroku vercel wrangler firebase supabase expo nx turbo mise
    flyway airflow dvc adb sbt fastlane
""")
PROGRAMS = WITH_SUBCOMMANDS | word_set("""
    npx node python pytest tox mypy black isort flake8 pylint jest vitest mocha eslint prettier tsc
    biome gradle gradlew mvn mvnw rspec rubocop phpunit cmake ninja xcodebuild docker-compose
    apt-get pip3 python3 psql mysql redis-cli sqlite3 pg_dump curl wget rsync scp ssh sed rm chmod
    chown sudo killall pkill kill ansible-playbook gofmt golangci-lint cypress webpack vite grep
""")
# In prose these are commands only with a subcommand or a flag.
ALSO_WORDS = word_set("""
    go make black bundle gem mix pod swift dart fly kill node python rails ninja turbo expo
    aws heroku vercel firebase supabase airflow ssh mysql flutter git
""")
LOOKING = word_set("status diff log show branch ls list get ps")
SUBCOMMANDS = word_set("""
    add am amend analyze apply audit autoremove bisect blame branch build cache check checkout
    cherry-pick ci clean clippy clone commit compose config create delete deploy destroy dev diff
    down downgrade drain drop edit exec fetch fix flush fmt format freeze gc generate get image
    import init install lint lock login makemigrations merge migrate mod mv namespace new plan pr
    prune pub publish pull push rebase refresh release remove reset restart restore revert revision
    rm rollback rollout run s3 scale seed serve start stash stop submodule switch sync system
    tag taint test tidy uninstall up update upgrade vendor vet volume worktree db
""")
