# To change a setting, copy the row's `id` and `config` into your profile's cordis.patch.yml.
# Every key is optional: docs/configuration.md lists them with their defaults.
- insert:
    - id: promptlab
      name: dsh-promptlab
      config:
        features:
          playground: true # Playground Mode and its Completion tab
          logprob: true # the Logprob tab; off whenever playground is
          gemini: true # Gemini Mode, a few-shot chat on the completion endpoint
          chat: true # Chat Mode, a chat without tools
          suggest: true # the next prompt as ghost text
          preview: true # the Request preview dialog
          rerun: true # edit a step's request and run it again
          theater: true # the Theater tab
