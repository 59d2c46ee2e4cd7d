# Point it at a build with --app, or at the one beside it with --app examples/todo
Feature: Todos
  Background:
    Given the spec "todomvc.spec"

  Scenario: Finishing one of two
    When I add "milk"
    And I do Add("bread") Toggle(0)
    Then counter.text is "1 item left"

  Scenario: Filtering
    When I do Add:
      | text  |
      | milk  |
      | bread |
      | tea   |
    And I toggle row 1
    And I show Active
    Then rows.title.text is:
      | milk |
      | tea  |

  Scenario: A draft survives a change of filter
    When I add "milk"
    And I type "bread"
    And I show Active
    Then input.value is "bread"

  @generated
  Scenario: Anything else from there
    When I add "milk"
    And I run 5 random strings of 20 events
    Then the app conforms
