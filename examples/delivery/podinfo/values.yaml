message: hello
region: unknown
